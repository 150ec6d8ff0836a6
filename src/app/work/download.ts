/** How long the browser gets to start reading a download, in milliseconds. */
const DOWNLOAD_GRACE = 60_000;

export function download(name: string, contents: Uint8Array | Blob | string): void {
  const href = URL.createObjectURL(new Blob([contents as BlobPart], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_GRACE);
}
