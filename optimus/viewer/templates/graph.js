const FIRST_SHOWN = "iron_pickaxe";
const NAMED_CHOICES = 3;
const names = Object.keys(data);

const link = (item, ...more) => make("a", { href: `#${item}` }, ...more, spoken(item));
const hint = (text) => make("p", { className: "hint" }, text);
const fill = (id, children, otherwise) =>
  find(id).replaceChildren(...(children?.length ? children : [hint(otherwise)]));

function branch([item, count, role, action, source, total, needs]) {
  const how = [source && source !== item ? `${action} ${spoken(source)}` : action];
  if (role !== "goal" && role !== "ingredient") how.unshift(role);
  if (total !== count) how.push(`${total} in all`);
  if (!needs) how.push("as above");
  const node = link(item, make("b", {}, `${count} `));
  node.append(make("small", {}, how.join(" · ")));
  node.className = `node ${needs ? action : "repeat"}`;
  return make("li", { className: role }, node, ...(needs?.length ? [make("ul", {}, ...needs.map(branch))] : []));
}

function need([role, count, items]) {
  const choices = items.slice(0, NAMED_CHOICES).flatMap((item) => [" or ", link(item)]).slice(1);
  const others = items.slice(NAMED_CHOICES);
  const more = others.length ? make("small", { title: spoken(others.join(", ")) }, ` or ${others.length} more`) : "";
  return make("li", {}, role === "ingredient" ? `${count} ` : `${role}: `, ...choices, more);
}

function way([action, count, source, needs]) {
  const title = make("b", {}, `${action} ${count}`, source ? ` from ${spoken(source)}` : "");
  return make("div", { className: `way ${action}` }, title, make("ul", {}, ...needs.map(need)));
}

function showItem() {
  const wanted = location.hash.slice(1);
  const item = [wanted, FIRST_SHOWN, names[0]].find((name) => names.includes(name));
  const { tier, tree, obstacle, steps, ways, uses, findings } = data[item];
  find("#name").replaceChildren(spoken(item), " ", make("small", {}, tier === null ? "out of reach" : `tier ${tier}`));
  fill("#tree", tree && [make("ul", { className: "tree" }, branch(tree))], spoken(obstacle ?? ""));
  const lines = steps?.map(([action, count, made]) => make("li", {}, `${action} ${count} `, link(made)));
  fill("#steps", lines, "There are none.");
  fill("#ways", ways.map(way), "Nothing yields it.");
  fill("#uses", uses.map((use) => link(use)), "Nothing.");
  const found = findings.map(([text, corrects]) => make("p", { className: corrects ? "correction" : "" }, text));
  fill("#findings", found, "Play has shown nothing about it yet.");
  for (const entry of findAll("#items a")) entry.classList.toggle("current", entry.hash === `#${item}`);
}

function showIndex() {
  const query = find("#search").value.trim();
  const found = names.filter((item) => fits(item, query) && (!find("#played").checked || data[item].findings.length));
  if (query) found.sort((one, other) => one.length - other.length); // so that "stone" comes before "stone axe"
  const entries = found.map((item) => {
    const { findings, tree } = data[item];
    const entry = Object.assign(link(item), { className: tree ? "" : "beyond" });
    const corrected = findings.some(([, corrects]) => corrects);
    if (findings.length) entry.append(make("small", {}, corrected ? "corrected" : "played"));
    return entry;
  });
  fill("#items", entries, "No item has that name.");
}

find("#index").addEventListener("input", showIndex);
find("#search").addEventListener("keydown", ({ key }) => key === "Enter" && find("#items a")?.click());
addEventListener("hashchange", showItem);
showIndex();
showItem();
