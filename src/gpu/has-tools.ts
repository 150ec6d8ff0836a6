/**
 * False in the viewer element, which shows a character's states in its own materials and has no other views, no
 * picking, selection or brush. The bundler leaves out of the element whatever is reached only when this is true.
 */
export const HAS_TOOLS = import.meta.env.MODE !== 'viewer';
