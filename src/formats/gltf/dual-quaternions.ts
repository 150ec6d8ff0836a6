// glTF has no way to ask for dual quaternions, so a skin that came from such an FBX is marked in its extras.
import type { Gltf } from './glb.ts';

const MARK = 'sinewDualQuaternions';

export const DUAL_QUATERNION_EXTRAS = { [MARK]: true };

export const DUAL_QUATERNION_NOTICE =
  'This character was skinned with dual quaternions, wholly or in part. glTF and game engines blend linearly.';

export const asksForDualQuaternions = (json: Gltf): boolean =>
  json.skins?.some(({ extras }) => extras?.[MARK] === true) ?? false;
