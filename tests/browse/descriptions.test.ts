// Some systems put descriptions on the wrong rows. A result must contain the object's own description or none.
import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";

Deno.test("descriptions", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  sap.add({ type: "DEVC", name: "$ZSHOP" });
  const descriptions = [
    ["DEVC", "$ZSHOP_API", "API"],
    ["CLAS", "ZCL_SHOP_CART", "Cart"],
    ["CLAS", "ZCL_SHOP_TAX", "Tax"],
    ["PROG", "ZSHOP_A", "Program"],
    ["INCL", "ZSHOP_B", "Include"],
  ];
  for (const [type, name, description] of descriptions) sap.add({ type, name, description, package: "$ZSHOP" });
  const listObjects = async () => (await fixture.expectSuccess("adt_list_package", { package: "$ZSHOP" })).objects;
  const classes = ["ZCL_SHOP_CART: Cart", "ZCL_SHOP_TAX: Tax"];

  await t.step("a correct listing keeps its descriptions, without a search", async () => {
    assert.deepEqual(await listObjects(), {
      "CLAS/OC": classes,
      "PROG/P": ["ZSHOP_A: Program"],
      "PROG/I": ["ZSHOP_B: Include"],
    });
    assert(!sap.requests.some(({ path }) => path.endsWith("/search")));
  });

  await t.step("a shifted listing takes its descriptions from the search", async () => {
    Object.assign(sap.switches, { shiftedPackageDescriptions: true, shuffledSearchDescriptions: true });
    assert.deepEqual(await listObjects(), { "CLAS/OC": classes, "PROG/P": ["ZSHOP_A"], "PROG/I": ["ZSHOP_B"] });
  });

  await t.step("a shifted listing has no descriptions if the search fails", async () => {
    sap.failNext(/search\?/, 500);
    assert.deepEqual((await listObjects())["CLAS/OC"], ["ZCL_SHOP_CART", "ZCL_SHOP_TAX"]);
  });

  await t.step("a shuffled search result has no descriptions", async () => {
    const searchDescriptions = async (objectType) =>
      (await fixture.expectSuccess("adt_search_objects", { query: "ZSHOP_*", objectType })).objects.map((hit) =>
        hit.description
      );
    assert.deepEqual(await searchDescriptions(undefined), [undefined, undefined]);
    assert.deepEqual(await searchDescriptions("PROG/P"), ["Program"]);
  });

  await t.step("a subpackage without a description does not make a listing count as shifted", async () => {
    sap.switches.shiftedPackageDescriptions = false;
    sap.add({ type: "DEVC", name: "$ZSHOP_BLANK", package: "$ZSHOP", description: "" });
    assert.deepEqual((await listObjects())["PROG/P"], ["ZSHOP_A: Program"]);
  });
});
