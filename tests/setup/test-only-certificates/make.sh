#!/bin/sh
# Makes the certificates in this directory. Their keys are public, so they are for tests only. The CA's key is thrown away.
set -e
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
touch "$work/index"
cat > "$work/conf" <<CONF
[ca]
default_ca = test
[test]
database = $work/index
new_certs_dir = $work
rand_serial = yes
serial = $work/serial
default_md = sha256
policy = names
copy_extensions = copy
[names]
organizationName = supplied
commonName = supplied
CONF
issue() { # key, certificate, name, extension, options
  key=$1 certificate=$2 name=$3 extension=$4
  shift 4
  openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout "$key" -out "$work/request" \
    -subj "/O=TEST ONLY/CN=$name" -addext "$extension"
  openssl ca -batch -notext -config "$work/conf" -keyfile "$work/ca.key" -in "$work/request" -out "$certificate" \
    -startdate 20200101000000Z -enddate 21200101000000Z "$@"
}
issue "$work/ca.key" ca.pem "Test CA" basicConstraints=critical,CA:TRUE -selfsign
issue server.key server.pem sap.test subjectAltName=IP:127.0.0.1,DNS:sap.test -cert ca.pem
issue client.key client.pem DEVELOPER extendedKeyUsage=clientAuth -cert ca.pem
# PFX files with today's ciphers, with those of older Windows versions, and with an empty passphrase.
export LC_ALL=C.UTF-8
openssl pkcs12 -export -in client.pem -inkey client.key -certfile ca.pem -passout 'pass:Pfx 口令#1' -out client-aes.pfx
openssl pkcs12 -export -legacy -in client.pem -inkey client.key -passout 'pass:Pfx 口令#1' -out client-rc2.pfx
openssl pkcs12 -export -in client.pem -inkey client.key -passout pass: -out client-unprotected.pfx
