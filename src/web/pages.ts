/** What a page says of itself. */
export interface PageFacts {
  title?: string;
  author?: string;
  published?: string;
}

export interface PageText {
  facts: PageFacts;
  /** Empty when it has none. */
  text: string;
  /** One of its style sheets could not be loaded. */
  lacksStyles?: boolean;
  /** Where the page sends its reader on, as written. */
  refresh?: string;
}

export interface Page extends PageText {
  /** After redirects. */
  url: string;
  hosts: string[];
}

const PAGES_KEPT = 16;

/** The latest pages of all chats, so that reading on and clipping send nothing and get the very same text. */
export class FetchedPages {
  private kept: { chatId: string; asked: string; page: Page }[] = [];

  keep(chatId: string, asked: string, page: Page): void {
    const others = this.kept.filter((each) => each.chatId !== chatId || each.asked !== asked);
    this.kept = [...others, { chatId, asked, page }].slice(-PAGES_KEPT);
  }

  /** By the address that was asked for, or the one that it led to. */
  find(chatId: string, url: string): Page | undefined {
    return this.kept.findLast((each) => each.chatId === chatId && (each.asked === url || each.page.url === url))?.page;
  }
}
