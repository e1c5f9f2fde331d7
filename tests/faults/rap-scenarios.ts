// Appends, extensions and behavior pools share the request sequence of any creation. Unpublishing has its own.
export const rapScenarios = [{
  name: "adt_delete_object, a published service binding",
  tool: "adt_delete_object",
  confirms: true,
  async arrange(sap, server) {
    sap.add({ type: "SRVD", name: "ZSERVICE", source: "define service ZSERVICE { expose ZI_OPEN_INVOICE; }" });
    const source = JSON.stringify({ serviceDefinition: "ZSERVICE", bindingVersion: "V2" });
    const binding = { objectType: "SRVB", name: "ZBINDING", description: "New", package: "$TMP", source };
    const { objectUri } = await server.expectSuccess("adt_create_object", binding);
    await server.expectSuccess("adt_activate_object", { objectUri, publish: true });
    return { objectUri };
  },
}];
