import assert from "node:assert/strict";
import { getProxy } from "../../src/sap/proxy.ts";

Deno.test("NO_PROXY matches wildcards, domain suffixes, ports, CIDR ranges and <local>", () => {
  const cases = [
    ["*", "sap.corp.example", true],
    ["*.corp.example", "sap.dev.corp.example", true],
    ["localhost, .CORP", "sap.corp", true],
    ["corp.example", "corp.example.", true],
    ["corp.example", "sap.corp.example", true],
    ["corp.example", "evilcorp.example", false],
    ["*.corp.example", "sap.corp.example.org", false],
    ["sap:44300", "sap:44300", true],
    ["sap:44300", "sap:44301", false],
    ["sap:443", "sap", true],
    ["https://sap/", "sap", true],
    ["10.*", "10.1.2.3", true],
    ["2.3", "10.1.2.3", false],
    ["10.0.0.0/8", "10.1.2.3", true],
    ["10.0.0.0/16", "10.1.2.3", false],
    ["10.0.0.0/99", "10.1.2.3", false],
    ["::1", "[::1]", true],
    ["[::1]:443", "[::1]", true],
    ["<local>", "sap", true],
    ["<local>", "sap.corp", false],
    [",, .", "sap", false],
  ];
  for (const [noProxy, host, expectedBypass] of cases) {
    const proxy = getProxy({ proxies: { https: "http://proxy:8080", none: noProxy } }, new URL(`https://${host}`));
    assert.equal(!proxy, expectedBypass, `${noProxy} and ${host}`);
  }
});

Deno.test("a proxy password may be literal or percent-encoded, and is removed from the proxy URL", () => {
  const parseProxy = (https) => getProxy({ proxies: { https } }, new URL("https://sap"));
  for (const logon of ["CORP\\me:p@#/:w", "CORP%5Cme:p%40%23%2F%3Aw"]) {
    const proxy = parseProxy(`http://${logon}@proxy:8080/`);
    assert.deepEqual([proxy.url.href, proxy.credentials], ["http://proxy:8080/", {
      user: "CORP\\me",
      password: "p@#/:w",
    }]);
  }
  for (const invalidUrl of ["socks5://me:secret@proxy", "http://me:secret", "http://wpad/proxy.pac"]) {
    assert.throws(() => parseProxy(invalidUrl), { message: "HTTPS_PROXY is not the address of an HTTP proxy" });
  }
});
