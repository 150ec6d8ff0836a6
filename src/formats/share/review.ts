// What a shared page holds besides the character: how it opens, and what the artist has put in for a reviewer.
import type { Moment } from '../../evaluate/evaluate.ts';
import type { Triple } from '../../math/types.ts';
import type { Rig } from '../../model/rig.ts';
import type { Pane, Skinning } from '../../weights/pane.ts';

/** Without a document of its own, it shows the viewer's, as handles change it. */
export type ViewerPane = Skinning & Partial<Pane>;

export interface Viewpoint {
  readonly target: Triple;
  readonly yaw: number;
  readonly pitch: number;
  readonly distance: number;
  readonly projection?: 'perspective' | 'orthographic' | 'axial';
  /** That of the pane for which it was chosen. */
  readonly aspect: number;
}

/** How a viewer first shows a document. `Look` is the rest of a picture, such as its view. */
export interface Opening<Look = object> {
  readonly moment: Moment;
  readonly playing: boolean;
  readonly panes: readonly ViewerPane[];
  /** What Distance measures from. The default is the first pane. */
  readonly reference?: ViewerPane;
  readonly look?: Look;
  /** Without it, the character is framed. */
  readonly camera?: Viewpoint;
}

export interface Bookmark {
  readonly caption: string;
  readonly moment: Moment;
  readonly camera: Viewpoint;
  /** The document's, posed as it was when the bookmark was made. */
  readonly rig: Rig;
}

/** The worst on any vertex, as shares: of an edge's length in the bind pose, and of the volume. */
export interface Strain {
  readonly stretch: number;
  readonly volumeLost: number;
}

export interface JointRow {
  readonly name: string;
  readonly before: Strain;
  readonly after: Strain;
  /** The furthest that any vertex is from its place in the other pane, in metres. */
  readonly distance: number;
  /** Where that is: the time in the range of motion, the same in words, and the vertex's place then. */
  readonly time: number;
  readonly pose: string;
  readonly place: Triple;
}

export interface JointTable {
  /** The names of the two panes. */
  readonly before: string;
  readonly after: string;
  readonly rows: readonly JointRow[];
}

export interface Review {
  readonly bookmarks: readonly Bookmark[];
  readonly joints?: JointTable;
  /** By pane, a line that stands under its title. */
  readonly notes?: readonly (string | null)[];
}
