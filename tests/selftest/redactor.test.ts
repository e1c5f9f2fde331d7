import assert from "node:assert/strict";
import { allowedFields, allowedHeaders, allowedParameters, messageFields } from "../../src/selftest/allow-lists.ts";
import { Redactor } from "../../src/selftest/redactor.ts";

const redactor = new Redactor("ST123456", "/PLANTED/ST123456", ["WRITE 'own'."], ["password"]);
const wrapXml = (content) => `<a xmlns="http://www.sap.com/adt">${content}</a>`;

async function redactExchange({ body = "", headers = {}, path = "/sap", query = {} }) {
  const response = { status: 200, headers: new Headers(headers), body };
  return await redactor.redactExchange({ label: "step", request: { path, query, headers, body }, response });
}

Deno.test("a planted value is redacted in every position, those of the allow-lists included", async () => {
  const values = ["PLANTED", "planted", "Planted", "planted.example:443", "https://planted.example/sap/bc", "password"]
    .concat(
      "/sap/bc/adt/oo/classes/zplanted?planted#planted",
      "/PLANTED/ST123456C planted",
      "/PLANTED/ST123456PLANTED",
    );
  const mapNames = (names, value) => Object.fromEntries([...names, "other"].map((name) => [name, value]));
  for (const value of values) {
    const exchanges = [
      { headers: mapNames([...allowedHeaders.keys(), "cookie", "x-planted"], value) },
      { query: mapNames(allowedParameters.keys(), value), path: `/sap/bc/adt/${value}` },
      ...[
        value,
        `WRITE 'own'.\n* ${value}`,
        `{"${value}": "${value}"}`,
        "<planted>text</planted>",
        wrapXml(`<!-- ${value} --><![CDATA[${value}]]><b xmlns:c="${value}"/>${value}`),
        wrapXml(`<b>${value}`),
        ...[...allowedFields.keys(), ...messageFields, "other"]
          .map((name) => wrapXml(`<${name} x:${name}="${value}">${value}</${name}>`)),
      ].map((body) => ({ body })),
    ];
    for (const exchange of exchanges) {
      assert.doesNotMatch(JSON.stringify(await redactExchange(exchange)), /planted|password/i);
    }
  }
});

Deno.test("the run's own names and lines stay, without the customer's prefix", async () => {
  const path = "/sap/bc/adt/oo/classes/%2fplanted%2fst123456c/source/main";
  const { request } = await redactExchange({
    path,
    query: { version: "active" },
    body: "write 'own'.\nWRITE 'other'.",
  });
  assert.deepEqual([request.path, request.query, request.body], [
    "/sap/bc/adt/oo/classes/ZST123456c/source/main",
    { version: "active" },
    "write 'own'.\n***",
  ]);
  assert.deepEqual([path, "/sap/bc/adt/oo/classes/zother"].map((path) => redactor.isOwnRequest({ path })), [
    true,
    false,
  ]);
});
