addEventListener("realmkeep:play", ({ detail: { realm, root, model } }) => {
  root.dataset.greeting = `${realm.account} has ${realm.character.object.get(model.Health).points}`;
});
