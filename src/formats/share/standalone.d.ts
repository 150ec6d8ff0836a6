/** The built text of `src/standalone.ts`, which `vite.config.ts` supplies. */
declare module 'virtual:standalone' {
  const script: string;
  export default script;
}
