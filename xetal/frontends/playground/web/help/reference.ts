// The reference: every built-in and library function, by group or by a search.

import { byId, element } from "../dom";
import type { Topic } from "../protocol";
import { type Actions, rendered } from "./parts";

const MAX_FOUND = 60;

const query = byId<HTMLInputElement>("query");
const list = byId("topics");

/** What is left of a name without its alias, its underline and its marks: `nn:r_elu` is `relu`. */
function lettersOf(name: string): string {
  const last = name.toLowerCase().replace(/^.*[:.](?=\w)/, "");
  return last.replace(/[^a-z0-9]/g, "") || name;
}

/** How well a topic answers: 0 is best, and -1 is not at all. */
function rankOf(topic: Topic, words: string[]): number {
  const [wanted, letters] = [lettersOf(words.join("")), lettersOf(topic.name)];
  const text = [letters, topic.name, topic.group, ...topic.aliases, topic.summary].join(" ");
  const isNamed = !topic.aliases.length;
  return [
    isNamed && topic.name === words.join(""),
    topic.group === "Built-ins" && letters === wanted,
    topic.aliases.some((alias) => lettersOf(alias) === wanted), // which library's `mean` is NumPy's
    isNamed && letters === wanted,
    isNamed && letters.startsWith(wanted),
    words.every((word) => ` ${text}`.toLowerCase().includes(` ${word.toLowerCase()}`)),
  ].indexOf(true);
}

export class Reference {
  constructor(
    private readonly topics: Topic[],
    private readonly actions: Actions,
  ) {
    query.oninput = () => this.show();
    this.show();
  }

  search(words: string): void {
    if (words) query.value = words;
    query.focus();
    query.select();
    this.show();
  }

  private show(): void {
    const words = query.value.split(/\s+/).filter(Boolean);
    list.replaceChildren(...(words.length ? this.matches(words) : this.groups()));
    list.scrollTop = 0;
  }

  private matches(words: string[]): HTMLElement[] {
    const ranked = this.topics.map((topic) => ({ topic, rank: rankOf(topic, words) }));
    const found = ranked.filter(({ rank }) => rank >= 0).sort((a, b) => a.rank - b.rank);
    const rows = found.slice(0, MAX_FOUND).map(({ topic }) => this.row(topic, topic.group));
    if (!rows[0])
      return [element("p", "", "Nothing was found. Try another word, or NumPy's name.")];
    rows[0].open = true;
    const more = found.length - rows.length;
    return more ? [...rows, element("p", "", `And ${more} more: add a word to narrow it.`)] : rows;
  }

  private groups(): HTMLElement[] {
    return [...new Set(this.topics.map(({ group }) => group))].map((group) => {
      const members = this.topics.filter((topic) => topic.group === group);
      const about = members.find(({ name }) => name === group)?.summary ?? "";
      return folded("group", [element("b", "", group), gist(about)], () =>
        members.map((topic) => this.row(topic, "")),
      );
    });
  }

  private row(topic: Topic, group: string): HTMLDetailsElement {
    const heading = [element("code", "", topic.name), element("i", "", group), gist(topic.summary)];
    const label = `Example: ${topic.name} (${topic.group})`;
    return folded("topic", heading, () => [
      element("pre", "type", topic.type),
      ...rendered(topic.parts, label, this.actions),
    ]);
  }
}

const gist = (summary: string) => element("span", "gist", summary.replaceAll("`", ""));

/** There are hundreds, so each gets its body only when it is first opened. */
function folded(className: string, heading: Node[], body: () => Node[]): HTMLDetailsElement {
  const details = element("details", className, element("summary", "", ...heading));
  details.addEventListener("toggle", () => details.append(...body()), { once: true });
  return details as HTMLDetailsElement;
}
