import { elbowWeights, limbGlb, primitiveOf, tube } from './gltf.ts';

const SHAPE = { rings: 67, sides: 16 };
export const BAND_VERTICES = SHAPE.rings * (SHAPE.sides + 1);

/** The limb as one tube, whose triangles are dealt in order to `bands` primitives over the same vertices. */
export const bandedGlb = ({ bands = 3, change = () => {} } = {}) =>
  limbGlb({
    change(json, store, writer) {
      const shape = tube(SHAPE);
      const { attributes } = primitiveOf(store, shape, elbowWeights);
      const size = shape.indices.length / bands;
      json.meshes[0].primitives = Array.from({ length: bands }, (_, band) => ({
        attributes: { ...attributes },
        indices: store(shape.indices.slice(band * size, (band + 1) * size), 'SCALAR', { Type: Uint16Array }),
      }));
      change(json, store, writer);
    },
  });
