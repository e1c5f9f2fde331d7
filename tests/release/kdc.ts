// An MIT key distribution center on loopback, with all its files in one directory.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { findClosedPort } from "../setup/support.ts";
import { waitUntil } from "../support/fixture.ts";
import { installDebianPackages } from "./support.ts";

const REALM = "ADT.TEST";
const SERVICE = "HTTP/127.0.0.1";
const PATH = `${process.env.PATH}:/usr/sbin`;

/** The realm has the users `developer` and `stranger`, and the service `HTTP/127.0.0.1`. */
export async function startKdc(directory) {
  installDebianPackages("krb5-kdc", "krb5-admin-server", "krb5-user");
  const address = `127.0.0.1:${await findClosedPort()}`;
  const getPath = (name) => join(directory, name);
  writeFileSync(
    getPath("krb5.conf"),
    `[libdefaults]
      default_realm = ${REALM}
      dns_lookup_kdc = false
      dns_lookup_realm = false
      dns_canonicalize_hostname = false
      qualify_shortname = ""
      rdns = false
      udp_preference_limit = 1
    [kdcdefaults]
      kdc_listen = ${address}
      kdc_tcp_listen = ${address}
    [realms]
      ${REALM} = {
        kdc = ${address}
        database_name = ${getPath("principals")}
        key_stash_file = ${getPath("stash")}
      }\n`,
  );
  const env = {
    PATH,
    KRB5_CONFIG: getPath("krb5.conf"),
    KRB5_KDC_PROFILE: getPath("krb5.conf"),
    KRB5CCNAME: `FILE:${getPath("tickets")}`,
    KRB5RCACHEDIR: directory,
  };
  const runProgram = (program, ...args) => execFileSync(program, args, { env, stdio: "pipe" });
  runProgram("kdb5_util", "create", "-s", "-P", "test-only");
  const keytabs = { developer: "users.keytab", stranger: "users.keytab", [SERVICE]: "sap.keytab" };
  for (const [principal, keytab] of Object.entries(keytabs)) {
    runProgram("kadmin.local", "addprinc", "-randkey", principal);
    runProgram("kadmin.local", "ktadd", "-k", getPath(keytab), principal);
  }
  const child = spawn("krb5kdc", ["-n"], { env, stdio: "ignore" });
  const obtainTicket = (user) => spawnSync("kinit", ["-kt", getPath("users.keytab"), user], { env }).status === 0;
  await waitUntil(() => obtainTicket("developer"), "the KDC to start");
  return {
    env,
    child,
    keytabFile: getPath("sap.keytab"),
    obtainTicket,
    deleteService: () => runProgram("kadmin.local", "delprinc", SERVICE),
    destroyTickets: () => runProgram("kdestroy"),
    [Symbol.dispose]: () => child.kill("SIGKILL"),
  };
}
