export interface ListProps {
  /** Whether a name passes the search. Undefined when nothing is being searched for. */
  readonly matches?: (name: string) => boolean;
}
