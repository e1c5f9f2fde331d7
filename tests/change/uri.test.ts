import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parsePartUri } from "../../src/adt/objects/uri.ts";
import { isFailure } from "../../src/base/failure.ts";
import { createWildcardMatcher } from "../../src/base/wildcard.ts";
import { assertPermittedName } from "../../src/change/policy/policy.ts";

const propertyOptions = { seed: 20270104, numRuns: 3000 };
const writes = { allowedPrefixes: ["Z", "/ACME/"] };
const collections = [
  "programs/programs",
  "programs/includes",
  "oo/classes",
  "ddic/tables",
  "packages",
  "functions/groups",
];

function parseIfPermitted(uri) {
  try {
    const part = parsePartUri(uri);
    assertPermittedName(writes, part.object);
    return part;
  } catch (error) {
    assert(isFailure(error, "input", "refused"), `${uri}: ${error}`);
  }
}

Deno.test("every URI that the guard accepts resolves to a canonical path with a permitted name", () => {
  const segment = fc.constantFrom(
    ...collections,
    ...[
      "zx",
      "ZX",
      "rsparam",
      "srfc",
      "lsrfctop",
      "fmodules",
      "includes",
      "source/main",
      "acme",
      "%2facme%2fcl_x",
      "%2Fother%2Fzx",
    ],
    ...[
      "..",
      ".",
      "%2e%2E",
      "",
      "zx%2f..%2frsparam",
      "%252e",
      "%",
      "zx;a",
      "zx?a",
      "zx#a",
      "zx\\..",
      "zx%20",
      "zx\n",
      "ｚx",
      "%7ax",
    ],
  );
  let acceptedCount = 0;
  fc.assert(
    fc.property(
      fc.constantFrom(...collections),
      fc.array(segment, { minLength: 1, maxLength: 5 }),
      (collection, segments) => {
        const part = parseIfPermitted(`/sap/bc/adt/${collection}/${segments.join("/")}`);
        if (!part) return;
        acceptedCount++;
        const name = String.raw`(z|%2facme%2f)\w+`;
        const canonicalPath = new RegExp(
          `^/sap/bc/adt/(${collections.join("|")})/${name}(/(fmodules|includes)/${name})?$`,
        );
        assert.match(part.object.uri, canonicalPath);
        assert.equal(new URL(part.uri, "http://sap.invalid").pathname, part.uri);
      },
    ),
    propertyOptions,
  );
  assert(acceptedCount > 100);
});

Deno.test("every encoding of a URI resolves to the same object", () => {
  const name = fc.stringMatching(/^(\/[A-Z]{3,8}\/)?[A-Z][A-Z0-9_]{0,15}$/);
  const suffix = fc.constantFrom(
    "",
    "/",
    "/source/main",
    "/source/main#start=1,2",
    "?version=active",
    "/x/..",
    "/./source/main",
  );
  fc.assert(
    fc.property(
      name,
      suffix,
      fc.array(fc.nat(2), { minLength: 30, maxLength: 30 }),
      (expectedName, ending, choices) => {
        const encodeCharacter = (character, index) =>
          [
            encodeURIComponent(character),
            encodeURIComponent(character).toLowerCase(),
            `%${character.charCodeAt(0).toString(16)}`,
          ][choices[index]];
        const { object } = parsePartUri(
          `/sap/bc/adt/oo/classes/${[...expectedName].map(encodeCharacter).join("")}${ending}`,
        );
        assert.deepEqual([object.name, object.uri], [
          expectedName,
          `/sap/bc/adt/oo/classes/${encodeURIComponent(expectedName).toLowerCase()}`,
        ]);
      },
    ),
    propertyOptions,
  );
});

Deno.test("a wildcard pattern matches like the equivalent regular expression", () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[AB*]{0,6}$/), fc.stringMatching(/^[AB]{0,6}$/), (pattern, name) => {
      assert.equal(createWildcardMatcher(pattern)(name), new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(name));
    }),
    propertyOptions,
  );
});
