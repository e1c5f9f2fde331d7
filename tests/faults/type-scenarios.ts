// One scenario for each request sequence that the server-driven and supporting types add.
const localOptions = { description: "New", package: "$TMP" };
const buildCreation = (objectType, name, definition) => ({
  objectType,
  name,
  source: JSON.stringify(definition),
  ...localOptions,
});

export const typeCreationScenarios = {
  "a table index": {
    allOrNothing: true,
    arrange: () => buildCreation("INDX", "ZINVOICE~001", { indexFields: [{ fieldName: "CUSTOMER" }] }),
  },
  "an authorization object": {
    allOrNothing: true,
    arrange: () => buildCreation("SUSO", "ZNEW", { objectClass: "TEST", fields: ["ACTVT"] }),
  },
};

const TABLE_SOURCE = `@EndUserText.label : 'New'
@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE
@AbapCatalog.tableCategory : #TRANSPARENT
@AbapCatalog.deliveryClass : #A
@AbapCatalog.dataMaintenance : #RESTRICTED
define table znew {
  key client : abap.clnt not null;
  key id : abap.char(10) not null;
}`;

export const phasedChangeSetScenarios = {
  "two phases, a table and its lock object": {
    allOrNothing: true,
    arrange: () => ({
      changes: [
        buildCreation("ENQU", "EZNEW", { table: "ZNEW" }),
        { objectType: "TABL", name: "ZNEW", source: TABLE_SOURCE, ...localOptions },
      ],
    }),
  },
};
