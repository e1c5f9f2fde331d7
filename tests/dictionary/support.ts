/** Returns the source of an `adt_read_source` result without line numbers. */
export const getSourceText = ({ body }) => body.replace(/^ *\d+[\t |│]/gm, "");

export const readDefinition = async (fixture, objectUri, overrides = {}) =>
  JSON.parse(getSourceText(await fixture.expectSuccess("adt_read_source", { objectUri, ...overrides })));

export const buildTableSource = (name, fields) =>
  `@EndUserText.label : 'Test'
@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE
@AbapCatalog.tableCategory : #TRANSPARENT
@AbapCatalog.deliveryClass : #A
@AbapCatalog.dataMaintenance : #RESTRICTED
define table ${name} {
  key client : abap.clnt not null;
  ${fields}
}`;

export const buildStructureSource = (name, fields, keyword = "structure") =>
  `@EndUserText.label : 'Test'\ndefine ${keyword} ${name} {\n  ${fields}\n}`;

export const buildAppendSource = (base, name, fields) =>
  `@EndUserText.label : 'Test'
@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE
extend type ${base} with ${name} {
  ${fields}
}`;
