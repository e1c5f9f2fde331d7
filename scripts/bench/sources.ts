// Generates the ABAP sources of the benchmark jobs.

export const createSequence = (count: number) => Array.from({ length: count }, (_, index) => index + 1);
export const padNumber = (number: number) => String(number).padStart(3, "0");
export const getMethodName = (number: number) => `price_${padNumber(number)}`;

const createSignature = (name: string) => `    METHODS ${name} IMPORTING qty TYPE i RETURNING VALUE(result) TYPE i.`;

/** The three lines that an edit changes. */
export const createRateLines = (revision: number) =>
  ["base", "rate", "fee"].map((name, index) => `    DATA(${name}) = ${100 * revision + index + 1}.`).join("\n");

/** A method's 18 lines. */
export const createMethodBody = (name: string, revision = 0) =>
  `${createRateLines(revision)}
    DATA steps TYPE STANDARD TABLE OF i WITH EMPTY KEY.
    " Scale of ${name}: larger orders pay less for each piece.
    DO qty TIMES.
      APPEND base * sy-index + fee TO steps.
    ENDDO.
    LOOP AT steps INTO DATA(step).
      IF step > 1000.
        result = result + step - step * rate / 100.
      ELSE.
        result = result + step.
      ENDIF.
    ENDLOOP.
    IF result < fee.
      result = fee.
    ENDIF.`;

/** `methods` maps each method name to its body. */
export const createClassSource = (name: string, methods: Record<string, string>) =>
  [
    `CLASS ${name.toLowerCase()} DEFINITION PUBLIC FINAL CREATE PUBLIC.`,
    "  PUBLIC SECTION.",
    ...Object.keys(methods).map(createSignature),
    "ENDCLASS.",
    "",
    `CLASS ${name.toLowerCase()} IMPLEMENTATION.`,
    ...Object.entries(methods).map(([method, body]) => `  METHOD ${method}.\n${body}\n  ENDMETHOD.\n`),
    "ENDCLASS.",
  ].join("\n");

/** 22 lines and about 620 bytes for each method. */
export const createPricingMethods = (count: number) =>
  Object.fromEntries(createSequence(count).map(getMethodName).map((name) => [name, createMethodBody(name)]));

/** Methods of 20 KB each, as generators write them. */
export function createLargeMethods(count: number) {
  const body = createSequence(200).map((number) =>
    `    result = result + qty * ${padNumber(number)}. " Surcharge ${
      padNumber(number)
    } of the price list, generated from the customizing.`
  ).join("\n");
  return Object.fromEntries(createSequence(count).map((number) => [`surcharges_${padNumber(number)}`, body]));
}

export const createInterfaceSource = (name: string, methods: string[]) =>
  [`INTERFACE ${name.toLowerCase()} PUBLIC.`, ...methods.map(createSignature), "ENDINTERFACE."].join("\n");

export const createTestInclude = (statement: string) =>
  `CLASS ltc_prices DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS first FOR TESTING.
ENDCLASS.

CLASS ltc_prices IMPLEMENTATION.
  METHOD first.
${statement}
  ENDMETHOD.
ENDCLASS.`;
