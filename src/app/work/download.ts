/** How long the browser gets to start reading a download, in milliseconds. */
const DOWNLOAD_GRACE = 60_000;

/** A large file should come as a blob, since bytes and text are copied here on the page's thread. */
export function download(name: string, contents: Uint8Array | Blob | string): void {
  const href = URL.createObjectURL(new Blob([contents as BlobPart], { type: 'application/octet-stream' }));
  const link = document.createElement('a');
  link.href = href;
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_GRACE);
}
