import url from '../../assets/Rusty.glb?url';

/** A model that comes with the page. */
export interface Bundled {
  readonly url: string;
  readonly name: string;
}

export const BUILT_IN: Bundled = { url, name: 'Rusty.glb' };
