// The lessons, one at a time, and their table of contents.

import { button, byId, element } from "../dom";
import type { Lesson } from "../protocol";
import { store, stored } from "../storage";
import { type Actions, rendered } from "./parts";

const pane = byId("lessons");
const plain = (title: string) => title.replaceAll("`", "");
const anchorOf = (title: string) =>
  title
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

export class Lessons {
  private page = ""; // of the lesson that is shown, which its links are relative to

  constructor(
    private readonly lessons: Lesson[],
    private readonly actions: Actions,
  ) {}

  /** Show the lesson that was read last, or else the first. */
  resume(): void {
    const last = this.lessons.findIndex(({ title }) => title === stored("lesson"));
    this.show(Math.max(last, 0));
  }

  /** What shows a page of the manual, or a section of it. */
  opener(page: string, anchor: string): (() => void) | undefined {
    const at = this.lessons.findIndex(
      (it) => it.page === (page || this.page) && (!anchor || anchorOf(it.title) === anchor),
    );
    return at < 0 ? undefined : () => this.show(at);
  }

  private show(at: number): void {
    const lesson = this.lessons[at];
    if (!lesson) return;
    this.page = lesson.page;
    store("lesson", lesson.title);
    const step = (text: string, to: number) =>
      Object.assign(
        button(text, () => this.show(to)),
        { disabled: !this.lessons[to] },
      );
    pane.replaceChildren(
      this.contents(lesson),
      element("h2", "", plain(lesson.title)),
      ...rendered(lesson.parts, `Lesson: ${plain(lesson.title)}`, this.actions),
      element("nav", "", step("Previous", at - 1), step("Next lesson", at + 1)),
    );
    pane.scrollTop = 0;
  }

  private contents({ course }: Lesson): HTMLElement {
    const list = element("details", "contents", element("summary", "", `${course} (all lessons)`));
    for (const [at, lesson] of this.lessons.entries()) {
      if (lesson.course !== this.lessons[at - 1]?.course)
        list.append(element("h3", "", lesson.course));
      list.append(button(plain(lesson.title), () => this.show(at)));
    }
    return list;
  }
}
