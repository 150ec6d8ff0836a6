/** The zip of `blender/sinew`, in base 64, which `vite.config.ts` supplies. */
declare module 'virtual:blender-add-on' {
  const zip: string;
  export default zip;
}
