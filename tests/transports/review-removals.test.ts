import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import {
  addEntries,
  addReleasedObjects,
  changeObjects,
  createClassSource,
  createClassSpec,
  createProgramSpec,
  REVIEW,
} from "./review-support.ts";

Deno.test("a review of a request that removes a member", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const declare = (name) => `CONSTANTS ${name} TYPE i VALUE 1.`;
  /** Releases a class with the constant `old` and a user of `usedMember`. Returns their sources after a rename. */
  function addLibrary(suffix, usedMember) {
    const [library, user] = [`ZCL_LIB_${suffix}`, `ZCL_USER_${suffix}`];
    const declareBoth = (name) => `${declare(name)} ${declare("kept")}`;
    addReleasedObjects(sap, [
      createClassSpec(library, declareBoth("old")),
      createClassSpec(user, "", `DATA(value) = ${library}=>${usedMember}.`),
    ]);
    return [
      { [library]: createClassSource(library, declareBoth("renamed")) },
      { [user]: createClassSource(user, "", `DATA(value) = ${library}=>renamed.`) },
    ];
  }
  const review = ({ number }) => fixture.expectSuccess(REVIEW, { transport: number });

  await t.step("finds a released user whose correction is in another request", async () => {
    const [library, user] = addLibrary("SPLIT", "old");
    const otherRequest = changeObjects(sap, user, "OTHER");
    const request = changeObjects(sap, library);
    const { clean, risks } = await review(request);
    assert.deepEqual([clean, risks.map(({ kind, object, requests }) => [kind, object, requests])], [
      false,
      [["removedMember", "CLAS ZCL_LIB_SPLIT", [otherRequest.number]]],
    ]);
    assert.match(risks[0].text, /removes OLD, which the released CLAS ZCL_USER_SPLIT uses/);

    sap.failNext(/usageReferences\?/, { status: 403, body: "No authorization" });
    const failed = await review(request);
    assert.equal(failed.clean, false);
    assert.match(failed.notChecked.join(), /users of members that CLAS ZCL_LIB_SPLIT removes/);
  });
  await t.step("finds a released user without a correction", async () => {
    const [library] = addLibrary("BROKEN", "old");
    const { clean, risks } = await review(changeObjects(sap, library));
    assert.deepEqual([clean, risks.map(({ kind }) => kind)], [false, ["removedMember"]]);
    assert.match(risks[0].text, /CLAS ZCL_USER_BROKEN uses; no open request has a correction/);
  });
  await t.step("finds a released user of a removed CDS field", async () => {
    const createView = (fields) => `define view entity ZI_FIELDS as select from t000 { key mandt${fields} }`;
    const createQuery = (field) => `SELECT ${field} FROM zi_fields INTO TABLE @DATA(rows).`;
    addReleasedObjects(sap, [
      { type: "DDLS", name: "ZI_FIELDS", source: createView(", mtext") },
      createProgramSpec("ZFIELD_USER", createQuery("mtext")),
    ]);
    changeObjects(sap, { ZFIELD_USER: createProgramSpec("ZFIELD_USER", createQuery("mandt")).source }, "OTHER");
    const { clean, risks } = await review(changeObjects(sap, { ZI_FIELDS: createView("") }));
    assert.deepEqual([clean, risks.map(({ kind }) => kind)], [false, ["removedMember"]]);
  });
  await t.step("is not clean if the request deletes an object", async () => {
    const { clean, notChecked } = await review(addEntries(sap, ["R3TR CLAS ZCL_DELETED"]));
    assert.equal(clean, false);
    assert.match(notChecked.join(), /users of the deleted CLAS ZCL_DELETED/);
  });
  await t.step("is clean if the request has the correction", async () => {
    const [library, user] = addLibrary("JOINT", "old");
    assert.equal((await review(changeObjects(sap, { ...library, ...user }))).clean, true);
  });
  await t.step("is clean if no released user needs the member", async () => {
    const [library, user] = addLibrary("UNUSED", "kept");
    changeObjects(sap, user, "OTHER");
    assert.equal((await review(changeObjects(sap, library))).clean, true);
  });
});
