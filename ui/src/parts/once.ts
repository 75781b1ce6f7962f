/** Makes a thing when it is first needed. The first `Intl` format of each kind would slow the start. */
export function once<Thing>(make: () => Thing): () => Thing {
  let made: Thing | undefined;
  return () => {
    made ??= make();
    return made;
  };
}
