// All that Sinew takes from Babylon.js. These modules are internal to `@babylonjs/loaders` and can change in any
// release, so its version is pinned. When upgrading, make up for a move or a new signature here.
export {
  evaluateLayeredChannel,
  evaluateLayeredProperty,
  extractAnimations,
  type FBXAnimationStackData,
  type FBXCurveNodeData,
} from '@babylonjs/loaders/FBX/interpreter/animation.js';
export { eulerToQuat } from '@babylonjs/loaders/FBX/interpreter/animationCurve.js';
export {
  extractBlendShapes,
  type FBXBlendShapeChannelData,
} from '@babylonjs/loaders/FBX/interpreter/blendShapes.js';
export {
  getChildren,
  resolveConnections,
  type FBXObjectMap,
} from '@babylonjs/loaders/FBX/interpreter/connections.js';
export { extractGeometry, type FBXGeometryData } from '@babylonjs/loaders/FBX/interpreter/geometry.js';
export { mapColor, mapScalar } from '@babylonjs/loaders/FBX/interpreter/materialModel.js';
export { extractMaterial, type FBXTextureRef } from '@babylonjs/loaders/FBX/interpreter/materials.js';
export {
  extractNodeTransform,
  type FBXNodeTransformData,
} from '@babylonjs/loaders/FBX/interpreter/nodeTransform.js';
export {
  extractPropertyTemplates,
  getPropertyTemplate,
  resolveNumberProperty,
  type FBXPropertyTemplateMap,
} from '@babylonjs/loaders/FBX/interpreter/propertyTemplates.js';
export { parseAsciiFBX } from '@babylonjs/loaders/FBX/parsers/fbxAsciiParser.js';
export { parseBinaryFBX } from '@babylonjs/loaders/FBX/parsers/fbxBinaryParser.js';
export {
  cleanFBXName,
  findChildByName,
  findDocumentNode,
  getNodeArray,
  type FBXDocument,
  type FBXNode,
} from '@babylonjs/loaders/FBX/types/fbxTypes.js';
