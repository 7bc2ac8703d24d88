// searchBook(query) gives {stems, corrections, results, partial}. The results are entries of the
// index, best first. The last `partial` of them have only some of the words.
const searchBook = (() => {
  const entries = JSON.parse(document.getElementById("search-index").textContent);
  const SMALL_WORDS = new Set(("a an and are can do does for how i in is it mean means my of on or the to " +
    "what when why with").split(" "));
  const USUAL_LENGTH = 1000;  // Of a section, in characters.
  const FEW_RESULTS = 5;
  const everything = entries.map(({page, heading, text}) => `${page} ${heading} ${text}`).join(" ").toLowerCase();

  // Punctuation inside a word stays, as in tl.load, and so does a word of nothing else, as <<< is.
  function wordsOf(text) {
    const words = text.toLowerCase().replace(/(?<=\p{L})-(?=\p{L})|[(),]/gu, " ").split(/\s+/).filter(Boolean)
      .map((word) => word.replace(/^[^\p{L}\p{N}_]+|[^\p{L}\p{N}_+]+$/gu, "") || word);
    const telling = words.filter((word) => !SMALL_WORDS.has(word));
    return telling.length > 0 ? telling : words;
  }

  const singular = (word) => word.replace(/^(\p{L}{3,})(?<!s)s$/u, "$1");
  // So that "coalesced" finds "coalescing".
  const stemOf = (word) => singular(word).replace(/^(\p{L}{4,}?)(ing|ed|e)$/u, "$1");

  function editsBetween(a, b) {
    let above = [], row = range(b.length + 1);
    for (let i = 1; i <= a.length; ++i) {
      const next = [i];
      for (let k = 1; k <= b.length; ++k) {
        const swapped = i > 1 && a[i - 1] === b[k - 2] && a[i - 2] === b[k - 1];
        next[k] = Math.min(row[k] + 1, next[k - 1] + 1, row[k - 1] + (a[i - 1] === b[k - 1] ? 0 : 1),
          swapped ? above[k - 2] + 1 : Infinity);
      }
      [above, row] = [row, next];
    }
    return row[b.length];
  }

  // The word itself, unless the book lacks it and has one that is spelt nearly the same.
  function corrected(word) {
    const isKnown = (each) => wordPattern(stemOf(each)).test(everything);
    if (word.length < 4 || isKnown(word)) return word;
    const verb = word.replace(/(ing|ed)$/, "e");
    if (isKnown(verb)) return verb;
    let best = word, fewest = word.length < 8 ? 2 : 3;
    for (const known of new Set(everything.match(/[\p{L}_][\p{L}\p{N}_]+/gu))) {
      const edits = Math.abs(known.length - word.length) < fewest ? editsBetween(word, known) : fewest;
      if (edits < fewest) [best, fewest] = [known, edits];
    }
    return best;
  }

  // How often a text has the word. A longer word that only starts with it counts for less.
  function counter(stem) {
    const pattern = wordPattern(stem);
    return (text) => (text.match(pattern) ?? [])
      .reduce((sum, word) => sum + (/^(e|e?s|ed|ing|_*)$/i.test(word.slice(stem.length)) ? 1 : 0.2), 0);
  }

  // BM25, in which a word counts for more in a heading or a title.
  function scoresFor(stem) {
    const count = counter(stem);
    const scores = entries.map(({page, heading, text}) => {
      const uses = count(text);
      return 2.2 * uses / (uses + 0.5 + 0.7 * text.length / USUAL_LENGTH) +
        1.5 * Math.min(1, count(heading || page)) + 0.5 * Math.min(1, count(page));
    });
    const rarity = Math.log(1 + entries.length / (1 + scores.filter(Boolean).length));
    return scores.map((score) => score * rarity);
  }

  // The glossary leads with the term that was asked for.
  function weightOf({kind, heading}, words) {
    if (kind !== "term") return kind === "chapter" ? 1 : 0.7;
    const name = wordsOf(heading).map(singular).join(" "), asked = words.map(singular);
    if (name === asked.join(" ")) return 10;
    return asked.includes(name) || words.every((word) => wordPattern(stemOf(word)).test(heading)) ? 1.5 : 1;
  }

  // "7" and "lesson 7" ask for the page whose title starts with 07.
  function lessonNamedBy(query) {
    const number = query.match(/^(?:lesson\s*)?(\d+)$/i)?.[1];
    return entries.filter(({kind, page, heading}) => kind === "chapter" && !heading && parseInt(page, 10) === Number(number));
  }

  function matchesOf(words) {
    const stems = words.map(stemOf), scores = stems.map(scoresFor);
    const asTyped = wordPattern(...words.map(singular)), anyWord = anyWordPattern(stems);
    const matches = entries.flatMap((entry, i) => {
      // A word of a page's title is not reason enough to list each of its sections.
      const own = `${entry.heading || entry.page} ${entry.text}`;
      if (stems.length === 0 || own.search(anyWord) < 0) return [];
      const hasPhrase = own.search(asTyped) >= 0, hasAll = scores.every((each) => each[i] > 0);
      const score = scores.reduce((sum, each) => sum + each[i], 0) * weightOf(entry, words) * (hasPhrase ? 1.5 : 1);
      return [{entry, hasPhrase, hasAll, score}];
    });
    // The entries are in the course's order, and a name is usually explained where it first appears.
    const firstUse = matches.find(({entry, hasPhrase}) => hasPhrase && entry.kind === "chapter");
    if (firstUse) firstUse.score *= 1.6;
    // A short definition names a thing once, and would lose to any section that uses it often.
    const byScore = (a, b) => b.score - a.score;
    const definition = matches.sort(byScore).find(({entry, hasAll}) => hasAll && entry.kind === "term");
    if (definition) definition.score *= 1.6;
    return matches.sort(byScore);
  }

  return (query) => {
    const typed = wordsOf(query), words = typed.map(corrected), matches = matchesOf(words);
    const having = (all) => matches.filter(({hasAll}) => hasAll === all).map(({entry}) => entry);
    const whole = new Set([...lessonNamedBy(query), ...having(true)]);
    const results = whole.size < FEW_RESULTS ? [...new Set([...whole, ...having(false)])] : [...whole];
    return {
      stems: words.map(stemOf),
      corrections: typed.map((word, i) => [word, words[i]]).filter(([word, other]) => word !== other),
      results,
      partial: results.length - whole.size,
    };
  };
})();
