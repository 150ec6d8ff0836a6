// FBX to a self-contained GLB with raw weights. From there on it is opened, saved and exported as any glTF is.
import type { Mat4 } from '../../math/types.ts';
import { InputError } from '../../model/input-error.ts';
import { FROM_FBX } from '../gltf/glb.ts';
import { GlbWriter } from '../gltf/writer.ts';
import { checkVertexCount, salvage, type OpenOptions } from '../importer.ts';
import { extractBlendShapes } from './babylon.ts';
import { FbxFile, valueIn } from './file.ts';
import { geometricOf, localsOf, readModels, type FbxModel } from './models.ts';
import { parseFbx } from './parse.ts';
import { SkinReader } from './skins.ts';
import { readTakes } from './takes.ts';
import { MaterialWriter } from './write-materials.ts';
import { pointCountOf, readGeometry, writeMesh, type MeshSource } from './write-mesh.ts';
import { writeNodes, writeTakes } from './write-nodes.ts';
import { append } from './append.ts';

type NodeMesh = Omit<MeshSource, 'materials'> & { readonly node: number };

export async function convertFbx(
  bytes: Uint8Array,
  options: OpenOptions,
): Promise<{ source: Uint8Array; notices: string[] }> {
  const file = new FbxFile(parseFbx(bytes));
  const models = readModels(file);
  if (models.length === 0)
    throw new InputError('it holds no mesh and no bone. Select the character, and export it again.');
  const locals = localsOf(models, ({ transform }) => transform);
  const skins = new SkinReader(file, models, locals);
  options.onProgress?.('Reading meshes', 0.3);
  const meshes = readMeshes(file, models, skins);
  options.onProgress?.('Sampling clips', 0.4);
  const takes = readTakes(file, models);

  const writer = new GlbWriter({
    json: { asset: { version: '2.0', generator: FROM_FBX } },
    bin: new Uint8Array(),
  });
  const { json } = writer;
  const parts = writeNodes(writer, models, locals, takes, file.toMetres);
  const addSkin = (binds: ReadonlyMap<number, Mat4>): number =>
    append(json, 'skins', {
      joints: [...binds.keys()],
      inverseBindMatrices: writer.addMatrices([...binds.values()]),
    });
  const used = new Set(meshes.flatMap(({ skin }) => [...(skin?.inverseBinds.keys() ?? [])]));
  const materialWriter = new MaterialWriter(writer, file, options);
  for (const mesh of meshes) {
    const materials: number[] = [];
    for (const material of file.under(models[mesh.node].id, 'Material'))
      materials.push(await materialWriter.write(material));
    const node = json.nodes![mesh.node];
    node.mesh = append(json, 'meshes', writeMesh(writer, { ...mesh, materials }));
    if (!mesh.skin) continue;
    const spare = skins.spareJoints(used, mesh.skin.inverseBinds, mesh.node);
    for (const joint of spare.keys()) used.add(joint);
    node.skin = addSkin(new Map([...mesh.skin.inverseBinds, ...spare]));
  }
  const unskinned = json.skins ? new Map() : skins.spareJoints(used, new Map(), -1);
  if (unskinned.size > 0) addSkin(unskinned);
  writeTakes(writer, takes, parts, meshes);
  return { source: writer.finish(), notices: [...file.notices] };
}

function readMeshes(file: FbxFile, models: readonly FbxModel[], skins: SkinReader): NodeMesh[] {
  const found = models.flatMap((model, node) =>
    file
      .under(model.id, 'Geometry', 'Mesh')
      .slice(0, 1)
      .map((object) => ({ model, node, object })),
  );
  if (models.some(({ id }) => file.under(id, 'Geometry').length > file.under(id, 'Geometry', 'Mesh').length))
    file.notices.add('Curves and NURBS are left out.');
  checkVertexCount(found.reduce((sum, { object }) => sum + pointCountOf(object), 0));
  const blendShapes = extractBlendShapes(file.objects);

  const read = ({ model, node, object }: (typeof found)[number]): NodeMesh => {
    const channels = blendShapes
      .filter(({ geometryId }) => geometryId === object.id)
      .flatMap((deformer) => deformer.channels)
      .map((channel) => {
        const own = valueIn(file.objects.objects.get(channel.id)!, 'DeformPercent');
        return { ...channel, deformPercent: channel.deformPercent || Number(own) || 0 };
      });
    if (channels.some(({ shapes }) => shapes.length > 1))
      file.notices.add('In-between blend shapes are left out: each goes straight to its full shape.');
    const geometry = readGeometry(object, model.name);
    return {
      name: model.name,
      node,
      geometry,
      geometric: geometricOf(model),
      channels,
      skin: skins.read(node, object, pointCountOf(object)),
    };
  };
  return salvage(found, ({ object }) => pointCountOf(object), read, file.notices).filter(
    ({ geometry }) => geometry.indices.length > 0,
  );
}
