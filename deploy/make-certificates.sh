#!/bin/sh
# Usage: make-certificates.sh [host name or IP address]...
# Makes a private CA in ./secrets, once, and from it a year's certificate for Zaxy and for PostgreSQL.
set -eu

names=
for name in "$@"; do
  case $name in
    '' | -* | *[!A-Za-z0-9.:-]*) echo "Not a host name or an IP address: $name" >&2 && exit 2 ;;
    *:*) names="$names,IP:$name" ;;
    *[!0-9.]*) names="$names,DNS:$name" ;;
    *) names="$names,IP:$name" ;;
  esac
done

mkdir -p "$(dirname "$0")/secrets"
cd "$(dirname "$0")/secrets"
chmod 700 .

request() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "$@"
}

# Under new names first, so that a failure leaves the working pair alone.
issue() {
  request -days 365 -keyout new.key -out new.crt -subj "/CN=$1" -CA ca.crt -CAkey ca.key \
    -addext basicConstraints=critical,CA:FALSE -addext extendedKeyUsage=serverAuth \
    -addext "subjectAltName=DNS:$1,DNS:localhost,IP:127.0.0.1$2"
  # Containers read these under other user ids. The CA's key stays private.
  chmod 644 ca.crt new.crt new.key
  mv new.key "$1.key"
  mv new.crt "$1.crt"
}

[ -s ca.crt ] || request -days 3650 -keyout ca.key -out ca.crt -subj '/CN=Zaxy private CA' \
  -addext keyUsage=critical,keyCertSign
issue zaxy "$names"
issue postgres ''
echo "Clients must trust $PWD/ca.crt."
