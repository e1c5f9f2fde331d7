// An interface method RUN with every kind of usage, among names that only look alike.
// `name` is the method's name, so that a test can build the sources that it expects after a rename.

const buildClass = (name, additions, declarations, methods) =>
  [
    `CLASS ${name} DEFINITION ${additions}.`,
    "  PUBLIC SECTION.",
    ...declarations.map((line) => `    ${line}`),
    "ENDCLASS.",
    `CLASS ${name} IMPLEMENTATION.`,
    ...Object.entries(methods).flatMap(([method, lines]) => [
      `  METHOD ${method}.`,
      ...lines.map((line) => `    ${line}`),
      "  ENDMETHOD.",
    ]),
    "ENDCLASS.",
  ].join("\n");

const SIGNATURE = "IMPORTING qty TYPE i RETURNING VALUE(result) TYPE i";

export const buildCaller = (className, name) => ({
  type: "CLAS",
  name: className,
  source: buildClass(className.toLowerCase(), "PUBLIC", ["METHODS start IMPORTING job TYPE REF TO zif_job."], {
    start: [`DATA(run) = job->${name}( 1 ). " run it`, `run = run + job->${name}( job->${name}( 2 ) ).`],
  }),
});

export const buildJobInterface = (name) => ({
  type: "INTF",
  name: "ZIF_JOB",
  source: `INTERFACE zif_job PUBLIC.\n  METHODS ${name} ${SIGNATURE}.\nENDINTERFACE.`,
});

export const buildCallers = (name, count) =>
  Array.from({ length: count }, (_, index) => buildCaller(`ZCL_CALLER_${index}`, name));

export const buildJobObjects = (name, callerCount) => [
  buildJobInterface(name),
  {
    type: "CLAS",
    name: "ZCL_FAST",
    source: buildClass("zcl_fast", "PUBLIC", ["INTERFACES zif_job.", `ALIASES go FOR zif_job~${name}.`], {
      [`zif_job~${name}`]: ["result = qty."],
    }),
  },
  {
    type: "CLAS",
    name: "ZCL_SLOW",
    source: buildClass("zcl_slow", "PUBLIC", ["INTERFACES zif_job."], {
      [`ZIF_JOB~${name.toUpperCase()}`]: ["result = 1."],
    }),
    includes: {
      testclasses: buildClass("ltd_job", "FOR TESTING", ["INTERFACES zif_job."], {
        [`zif_job~${name}`]: ["result = 0."],
      }),
    },
  },
  {
    type: "CLAS",
    name: "ZCL_SLOWER",
    source: buildClass("zcl_slower", "PUBLIC INHERITING FROM zcl_slow", [`METHODS zif_job~${name} REDEFINITION.`], {
      [`zif_job~${name}`]: [`result = super->zif_job~${name}( qty ).`],
    }),
  },
  {
    type: "CLAS",
    name: "ZCL_OTHER",
    source: buildClass("zcl_other", "PUBLIC", [`METHODS run ${SIGNATURE}.`], { run: [] }),
  },
  {
    type: "PROG",
    name: "ZJOBS",
    source: [
      "REPORT zjobs.",
      "* job->run( ) in a comment",
      "DATA job TYPE REF TO zif_job.",
      `DATA(text) = |größe 注文 🚀 run { job->${name}( 1 ) }|.`,
      "DATA(total) = NEW zcl_other( )->run( 1 ) + NEW zcl_fast( )->go( 1 ).",
      "CALL METHOD job->('RUN').",
    ].join("\n"),
  },
  ...buildCallers(name, callerCount),
];
