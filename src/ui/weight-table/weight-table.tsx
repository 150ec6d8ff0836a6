import type { JSX } from 'preact';
import { TABLE_HEIGHT } from '../../app/weight-table/weight-table.ts';
import { Splitter } from '../widgets/splitter.tsx';
import { useWorkspace } from '../workspace-context.ts';
import { Grid } from './grid.tsx';
import { TableBar } from './table-bar.tsx';
import './weight-table.css';

/** The panel under the stage. */
export function WeightTablePanel(): JSX.Element {
  const { table } = useWorkspace();
  return (
    <section class="weight-table" aria-label="Weight table" style={{ height: `${table.height.value}px` }}>
      <TableBar />
      {table.rows.value.length > 0 ? (
        <Grid />
      ) : (
        <p class="note">Select some vertices, or click one to probe it. Their weights appear here.</p>
      )}
      <Splitter label="Height of the weight table" edge="top" size={table.height} {...TABLE_HEIGHT} />
    </section>
  );
}
