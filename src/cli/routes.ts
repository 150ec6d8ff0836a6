// What the local server answers, and to whom.
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import type { ModelFolder } from './model-folder.ts';

const MODEL_PATH = '/model/';

export function routes(site: RequestListener, folder: ModelFolder | undefined): RequestListener {
  const route = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const path = request.url?.split('?')[0] ?? '/';
    if (isFromElsewhere(request, path)) {
      response.writeHead(403).end();
    } else if (folder && path === '/changes') {
      const status = JSON.stringify(await folder.status());
      response
        .writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' })
        .end(status);
    } else if (folder && path.startsWith(MODEL_PATH)) {
      await folder.send(decodeURIComponent(path.slice(MODEL_PATH.length)), response);
    } else {
      site(request, response);
    }
  };
  return (request, response) => {
    route(request, response).catch(() =>
      response.headersSent ? response.destroy() : response.writeHead(400).end(),
    );
  };
}

/** Another site may link to the page, and do nothing else. */
function isFromElsewhere({ headers }: IncomingMessage, path: string): boolean {
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = headers;
  // Another site could point a name of its own at this address, and so pass for the same origin.
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host)) return true;
  if (origin !== undefined && origin !== `http://${host}`) return true;
  const isLinkToPage = path === '/' && headers['sec-fetch-dest'] === 'document';
  return site !== 'same-origin' && site !== 'none' && !isLinkToPage;
}
