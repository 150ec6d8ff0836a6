import { expect, test } from 'vitest';
import { sharedPrefix, sharedSuffix } from '../src/model/skeleton/shared-prefix.ts';
import { mapOfOnes } from '../src/model/weight-map.ts';
import { weighingBones } from '../src/weights/weighing-bones.ts';
import { limbGlb, open } from './support/gltf.ts';

test.each([
  ['mixamorig:', 'root mixamorig:Hips mixamorig:RightHand mixamorig:RightHandIndex1 mixamorig:LeftHand'],
  ['mixamorig', 'mixamorigHips mixamorigSpine mixamorigLeftHand'],
  ['J_Bip_', 'J_Bip_C_Hips J_Bip_L_Hand J_Bip_L_Index J_Bip_L_Thumb J_Bip_R_Hand'],
  ['DEF-', 'DEF-spine DEF-thigh.R DEF-thigh.L'],
  ['', 'Bone.001 Bone.002 Bone.003'],
  ['', 'LeftArm LeftHand LeftFoot'],
  ['', 'DEF-spine DEF-thigh DEF-shin spine'],
  ['', 'hips spine head'],
])('the shared prefix is "%s" in %s', (prefix, list) => {
  const names = list.split(' ');
  expect(sharedPrefix({ names, bones: [...names.keys()] })).toBe(prefix);
});

test.each([
  ['_Armature', 'pelvis_Armature arm.l_Armature arm.r_Armature Ribbon'],
  ['_jnt', 'rig:hips_jnt rig:spine_jnt rig:head_jnt'],
  ['', 'arm.L hand.L thumb.L'],
  ['', 'arm_left hand_left thumb_left'],
  ['', 'arm.001 hand.001 thumb.001'],
  ['', 'arm_twist leg_twist neck_twist arm'],
])('the shared suffix is "%s" in %s', (suffix, list) => {
  const names = list.split(' ');
  expect(sharedSuffix({ names, bones: [...names.keys()] })).toBe(suffix);
});

test('the bones that affect some vertices are those with a value there, and the carriers of rigid parts', async () => {
  const doc = await open(limbGlb());
  const namesAt = (...vertices) =>
    weighingBones(doc, mapOfOnes(Uint32Array.from(vertices))).map(({ name }) => name);
  const [rigid, skinned] = doc.model.parts.map(({ firstVertex }) => firstVertex);
  expect([namesAt(skinned), namesAt(rigid), namesAt()]).toEqual([['upper'], ['hand'], []]);
  expect(weighingBones({ ...doc, maps: new Map() }).map(({ name }) => name)).toEqual(['hand']);
});
