export type Dice = ReturnType<typeof createDice>;

/** Every choice in a run comes from here. The generator is Mulberry32. */
export function createDice(seed: number) {
  let state = seed;
  function random(): number {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }
  const between = (least: number, most: number) => least + Math.floor(random() * (most - least + 1));

  return {
    random,
    between,
    chance: (probability: number) => random() < probability,
    pick: <Item>(items: readonly Item[]) => items[between(0, items.length - 1)],
    hex: (length: number) => Array.from({ length }, () => between(0, 15).toString(16)).join(""),

    weighted<Item>(choices: [weight: number, item: Item][]): Item {
      let left = random() * choices.reduce((sum, [weight]) => sum + weight, 0);
      for (const [weight, item] of choices) {
        left -= weight;
        if (left < 0) return item;
      }
      return choices[0][1];
    },
  };
}
