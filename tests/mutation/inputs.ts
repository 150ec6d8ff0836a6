// What gets mutated: inputs that use as many features as they can while staying small.
import { addBody } from '../../src/edits/humanoid.ts';
import { writeRigFile } from '../../src/formats/rig-file.ts';
import { Budgets } from '../../src/formats/fbx/limits.ts';
import { parseFbx } from '../../src/formats/fbx/parse.ts';
import { addCurves, addTake, armRecords, doubles, KEY, PNG, properties, wholes } from '../support/fbx.ts';

export const busyArm = () => [
  ['FBXHeaderExtension', [], [['Creator', ['Blender']]]],
  [
    'Definitions',
    [],
    [
      [
        'ObjectType',
        ['Material'],
        [['PropertyTemplate', ['FbxSurfacePhong'], [properties({ ShadingModel: 'phong', Opacity: 1 })]]],
      ],
    ],
  ],
  ...armRecords({
    settings: { UnitScaleFactor: 1, UpAxis: 1, UpAxisSign: 1, TimeMode: 14, CustomFrameRate: 24 },
    upper: { 'Lcl Scaling': [1, 1.5, 1], 'Lcl Rotation': [0, 10, 0], RotationOrder: 2 },
    lower: { InheritType: 2, 'Lcl Scaling': [1, 1, 1], RotationPivot: [0, 5, 0], PreRotation: [5, 0, 0] },
    mesh: { GeometricScaling: [1, 1, 1], GeometricTranslation: [0, 1, 0], inline: 10 },
    texture: { path: 'a.png', bytes: new Uint8Array(PNG) },
    shape: true,
    change: addRarities,
  }),
];

function addRarities(tools) {
  const { objects, ids, add } = tools;
  const inside = (kind, type) => objects.find((one) => one[0] === kind && one[1][2] === type)[2];
  const layerOf = (kind, ...data) => [
    kind,
    [0],
    [
      ['MappingInformationType', [kind.endsWith('Material') ? 'ByPolygon' : 'ByVertice']],
      ['ReferenceInformationType', ['IndexToDirect']],
      ...data,
    ],
  ];
  inside('Geometry', 'Mesh').push(
    ['Shape', ['inline'], [wholes('Indexes', [0, 1]), doubles('Vertices', [1, 0, 0, 0, 1, 0])]],
    layerOf('LayerElementMaterial', wholes('Materials', [0])),
    layerOf('LayerElementColor', doubles('Colors', [1, 0, 0, 1]), wholes('ColorIndex', [0, 0, 0, 0])),
    layerOf('LayerElementTangent', doubles('Tangents', [1, 0, 0]), wholes('TangentsIndex', [0, 0, 0, 0])),
  );
  inside('Deformer', 'BlendShapeChannel').push(doubles('FullWeights', [50]));
  inside('Texture', '').push(
    properties({ Translation: [0.5, 0, 0], Scaling: [2, 2, 1], UVSet: 'map', WrapModeU: 1 }),
  );

  const { stack, layer } = addTake(tools, 'Busy', 0, 1);
  const keys = [
    [0.25, 1],
    [0.5, 2],
    [0.6, 0.5],
    [0.75, 1],
  ];
  const over = add('AnimationLayer', 'over', '', [properties({ Weight: 50, BlendMode: 0 })], stack);
  addCurves(tools, layer, ids.upper, 'Lcl Scaling', { 'd|Y': { keys, flags: KEY.auto, before: 'K' } });
  addCurves(tools, layer, ids.upper, 'Lcl Translation', {
    'd|X': { keys, flags: [KEY.step, KEY.clamped], after: 'A' },
  });
  addCurves(tools, over, ids.lower, 'Lcl Rotation', { 'd|Z': { keys, before: 'M', repeats: 2 } });
  addCurves(tools, over, over, 'Weight', { 'd|Weight': { keys } });
  addCurves(tools, layer, ids.geometry, 'inline', { 'd|inline': { keys } });
}

/** A real FBX as records, which can be changed and written again. */
export function recordsOf(bytes) {
  const valueOf = ({ type, value, raw }) => {
    if (type === 'int64') return BigInt(raw ?? value);
    if (type === 'int64[]') return BigInt64Array.from(value, BigInt);
    if (value instanceof Uint8Array) return Uint8Array.from(value);
    return type === 'boolean' ? Number(value) : value;
  };
  const recordOf = ({ name, properties: values, children }) => [
    name,
    values.map(valueOf),
    children.map(recordOf),
  ];
  return parseFbx(bytes, new Budgets()).nodes.map(recordOf);
}

/** The built-in character's rig, with a full body, a helper, a control and keys added. */
export function busyRig(doc) {
  const json = JSON.parse(writeRigFile(addBody('body')(doc).rig));
  const chain = {
    kind: 'chain',
    name: 'reach',
    root: 'upperArm.L',
    end: 'hand.L',
    goal: [0.3, 1, 0.2],
    goalNode: 'grip',
  };
  const keys = (...values) => values.map((value, time) => ({ time, value, ease: 'linear' }));
  return {
    ...json,
    falloff: 4,
    duration: 2,
    mirror: { axis: 'x', offset: 0 },
    bones: { 'hand.L': { strength: 0.5, range: [0.1, 0.2], tail: [0, 0.1, 0] } },
    helpers: [{ name: 'muscle', parent: 'upperArm.L', head: [0.2, 1, 0] }],
    controls: [...(json.controls ?? []), { name: 'grip', head: [0.3, 1, 0.2] }],
    pose: { 'upperArm.L': { translation: [0, 0.01, 0], rotation: [0, 0, 10], scale: [1, 1, 1] } },
    constraints: [...json.constraints, chain],
    keys: [
      { owner: 'constraint', name: 'reach', field: 'blend', keys: keys(0.5, 1) },
      { owner: 'bone', name: 'hand.L', field: 'rotation', keys: keys([0, 0, 0], [0, 30, 0]) },
    ],
  };
}
