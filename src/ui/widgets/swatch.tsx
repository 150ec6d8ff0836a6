import type { JSX } from 'preact';
import { boneColor, cssColor } from '../../gpu/colors.ts';
import './widgets.css';

/** A dot in a bone's colour. */
export const Swatch = ({ node }: { node: number }): JSX.Element => (
  <i class="swatch" style={{ background: cssColor(boneColor(node)) }} />
);
