import { OPERATORS, type Formula } from '../../edits/vertex-edits/cells.ts';
import { parseNumber } from '../widgets/typing.ts';

/** "0.5", "-0.5", "+=0.1", "*=2". Where it cannot be a sign, an operator needs no "=": "*2". */
export function parseFormula(text: string): Formula {
  const plain = text
    .normalize('NFKC')
    .trim()
    .replace('−', '-')
    .replace(/^([*/])(?!=)/, '$1=');
  const operators = Object.keys(OPERATORS) as Formula['operator'][];
  const operator = operators.find((candidate) => plain.startsWith(candidate));
  return { operator: operator ?? '=', operand: parseNumber(plain.slice(operator?.length ?? 0)) };
}
