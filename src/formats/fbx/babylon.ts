// All that Sinew takes from Babylon.js. These modules are internal to `@babylonjs/loaders` and can change in any
// release, so its version is pinned. When upgrading, make up for a move or a new signature here.
export {
  buildKeyframes,
  combineLayerValue,
  eulerToQuat,
  evaluateCurve,
  FBX_TIME_UNIT,
  parseExtrapolation,
  type FBXCurveData,
  type FBXExtrapolation,
  type FBXLayerBlend,
} from '@babylonjs/loaders/FBX/interpreter/animationCurve.js';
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
  getPropertyEntries,
  getPropertyTemplate,
  resolveNumberProperty,
  type FBXPropertyTemplateMap,
} from '@babylonjs/loaders/FBX/interpreter/propertyTemplates.js';
export {
  cleanFBXName,
  findChildByName,
  findDocumentNode,
  getNodeArray,
  type FBXArrayValue,
  type FBXDocument,
  type FBXProperty,
  type FBXNode,
} from '@babylonjs/loaders/FBX/types/fbxTypes.js';
