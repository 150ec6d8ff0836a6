class ImportHelper:
    filepath: str
