// The solvers that a finding offers, and what each is called.
import type { Finding, OfferedRepair } from './finding.ts';

/** Transfer fills a stray patch from the skin around it, and Bind starts again from the bones. */
const FOR_STRAYS: readonly OfferedRepair[] = [{ solver: 'transfer' }, { solver: 'bind' }];

/** The best first. */
export const repairsFor = ({ check, repairs }: Finding): readonly OfferedRepair[] =>
  repairs ?? (check === 'stray' ? FOR_STRAYS : []);

export function nameOfRepair(repair: OfferedRepair): string {
  switch (repair.solver) {
    case 'transfer':
      return repair.target ? `Transfer to ${repair.target}` : 'Transfer';
    case 'relax':
      return 'Relax';
    case 'bind':
      return 'Rebind';
    case 'joints': {
      const { halfAngle, twist, rootTwist } = repair.request;
      if (!halfAngle) return 'Twist joints';
      return (twist ?? rootTwist) ? 'Corrective joints' : 'Half-angle joint';
    }
  }
}
