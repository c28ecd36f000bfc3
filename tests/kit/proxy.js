// A proxy on loopback that gets in the way. As a command, it loses one of the API's answers in seven.

import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { setTimeout as delay } from "node:timers/promises";

const PROBLEM = { "Content-Type": "application/problem+json", "Retry-After": "0.02" };
const PAGE = { "Content-Type": "text/html" };
const OWN_ANSWERS = {
  401: [401, PROBLEM, '{"status": 401, "code": "unauthenticated", "detail": "Who?"}'],
  500: [500, PROBLEM, '{"status": 500, "code": "internal_error", "detail": "Oops."}'],
  429: [429, PROBLEM, '{"status": 429, "code": "rate_limited", "detail": "Slow down."}'],
  503: [503, PROBLEM, '{"status": 503, "code": "unavailable", "detail": "Back soon."}'],
  "sign-in page": [200, PAGE, "<h1>Accept the terms</h1>"],
  "error page": [502, PAGE, "<h1>Bad Gateway</h1>"],
};

/** `proxy.fault(request)` names one of `OWN_ANSWERS`, "down", "delay", "lost", "cut", "late 500" or "late error page". */
export async function startProxy(target) {
  const proxy = { fault: () => null, seen: [] };
  const server = createServer(async (request, response) => {
    const fault = await proxy.fault(request);
    const answerWith = ([status, headers, body]) => response.writeHead(status, headers).end(body);
    if (fault in OWN_ANSWERS) return answerWith(OWN_ANSWERS[fault]);
    if (fault === "down") return response.destroy();
    if (fault === "delay") await delay(40);
    const { method, headers, url } = request;
    const passed = forward(target + url, { method, headers, agent: false }, (answer) => {
      proxy.seen.push({ method, url, status: answer.statusCode });
      if (fault === "late error page") return answerWith([500, PAGE, "<h1>Oops</h1>"]);
      if (fault === "late 500") return answerWith(OWN_ANSWERS[500]);
      if (fault === "lost") return response.destroy();
      response.writeHead(answer.statusCode, answer.headers);
      if (fault === "cut") response.write("{", () => response.destroy());
      else answer.pipe(response);
    });
    passed.on("error", () => response.destroy());
    response.on("close", () => passed.destroy());
    request.pipe(passed);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  proxy.url = `http://127.0.0.1:${server.address().port}`;
  proxy.close = () => server.close().closeAllConnections();
  return proxy;
}

if (process.argv[1].endsWith("proxy.js")) {
  const proxy = await startProxy(process.argv[2]);
  let answers = 0;
  // Cut and not lost, since a browser itself repeats a request that got no byte back.
  proxy.fault = ({ method, url }) => {
    if (method === "OPTIONS" || !url.startsWith("/v1/") || ++answers % 7) return null;
    console.log(`${method} ${url}`);
    return "cut";
  };
  console.log(proxy.url);
}
