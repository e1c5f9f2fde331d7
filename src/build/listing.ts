// The tool list, generated at build time. It is committed, so that a change to a schema shows in the diff.
import { loadSettings } from "../settings/load.ts";
import { getCatalogListing } from "../tools/catalog.ts";

export const LISTING_FILE = new URL("../tools/listing.json", import.meta.url);

export const loadDefaultSettings = () => loadSettings({ isolated: true, environment: {} });

export const createListingJson = (): string =>
  `[\n${getCatalogListing(loadDefaultSettings()).map((tool) => JSON.stringify(tool)).join(",\n")}\n]\n`;
