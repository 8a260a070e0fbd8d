// A private server has refused a reload, whose address has no token. Try once with the one that is stored.
const address = new URL(location);
if (!address.searchParams.has("token") && inBrowser.get("token")) {
  address.searchParams.set("token", inBrowser.get("token"));
  inTab.set("place", JSON.stringify(history.state));
  location.replace(address);
}
