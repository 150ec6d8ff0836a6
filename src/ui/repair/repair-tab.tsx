// The solvers, one at a time.
import type { JSX } from 'preact';
import { REPAIRS, type Repair } from '../../app/repair/choices.ts';
import { Button, Group } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';
import { BindSection } from './bind-section.tsx';
import { FitSection } from './fit-section.tsx';
import { JointsSection } from './joints-section.tsx';
import { TransferSection } from './transfer-section.tsx';
import './repair.css';

const NAMES: Record<Repair, { label: string; hint: string }> = {
  transfer: { label: 'Transfer', hint: 'Copy weights from other meshes, or from another file' },
  bind: { label: 'Bind', hint: 'Automatic weights from the bones' },
  fit: { label: 'Fit', hint: 'Fewer influences or bones, with the least visible change' },
  joints: { label: 'Joints', hint: 'Twist and half-angle joints' },
};

const SECTIONS: Record<Repair, () => JSX.Element> = {
  transfer: TransferSection,
  bind: BindSection,
  fit: FitSection,
  joints: JointsSection,
};

export function RepairTab(): JSX.Element {
  const { repairs, preview } = useWorkspace();
  const chosen = repairs.repair.value;
  const Sections = SECTIONS[chosen];
  const choose = (repair: Repair): void => {
    if (repair !== chosen) preview.close();
    repairs.repair.value = repair;
  };
  return (
    <div class="repair">
      <Group label="Kind of repair">
        {REPAIRS.map((repair) => (
          <Button {...NAMES[repair]} pressed={repair === chosen} onClick={() => choose(repair)} />
        ))}
      </Group>
      <Sections />
    </div>
  );
}
