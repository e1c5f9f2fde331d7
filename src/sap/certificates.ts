// TLS options: the trusted CA certificates and the client certificate.
import { getCACertificates } from "node:tls";
import { networkMessages } from "../messages/network.ts";
import type { ConnectionSettings } from "../settings/settings.ts";
import { loadClientIdentity } from "./auth/client-identity.ts";
import { parseCertificateFile, parseCertificates } from "./certificate-files.ts";

export interface TlsOptions {
  rejectUnauthorized: boolean;
  ca: string[];
  allowPartialTrustChain: true;
  cert?: string;
  key?: string;
}

export async function loadTlsOptions(settings: ConnectionSettings): Promise<TlsOptions> {
  const { rejectUnauthorized, caFile, clientCertFile } = settings;
  const customCertificates = caFile
    ? await parseCertificateFile("SAP_CA_FILE", caFile, networkMessages.exportCertificate, parseCertificates)
    : [];
  return {
    rejectUnauthorized,
    ca: [
      ...new Set([...getCACertificates("system"), ...getCACertificates("default"), ...customCertificates.map(String)]),
    ],
    // SAP_CA_FILE often contains an intermediate CA or the server certificate instead of the root CA.
    allowPartialTrustChain: true,
    ...clientCertFile && await loadClientIdentity(clientCertFile, settings),
  };
}
