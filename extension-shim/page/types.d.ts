/** What `noteControls` leaves in a page, for the functions that are sent after it. */
interface Controls {
  /** The number of the next reference. */
  next: number;
  find(reference: string): Element | undefined;
  isSecret(element: Element): boolean;
  nameOf(element: Element): string;
  /** What stands for an element in the copy of the page that a model reads. */
  mark(element: Element, copy: Element): Array<string | Element>;
}
