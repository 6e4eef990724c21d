// Uses a page as a reader would: with a real pointer, real keys and the browser's own history.

import assert from "node:assert/strict";

/** @import { Browser, KeyInput, Page } from "puppeteer-core" */

export class Reader {
  /** @type {unknown[]} */
  #errors = [];

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    page.on("pageerror", (error) => this.#errors.push(error));
  }

  /**
   * @param {Browser} browser
   * @param {string} url
   * @param {number} width
   */
  static async open(browser, url, width) {
    const reader = new Reader(await browser.newPage());
    await reader.page.setViewport({ width, height: 900 });
    await reader.page.goto(url);
    return reader;
  }

  async close() {
    await this.page.close();
    assert.deepEqual(this.#errors, []);
  }

  /** @param {string} selector */
  texts(selector) {
    return this.page.$$eval(selector, (elements) => elements.map((element) => element.textContent));
  }

  /** @param {string} selector */
  async text(selector) {
    return (await this.texts(selector)).join("\n");
  }

  /**
   * Waits for a title, since the browser tells of a new address a moment later.
   * @param {string} title
   */
  async sees(title) {
    await this.page.waitForFunction((title) => document.querySelector("#selected")?.textContent === title, {}, title);
  }

  /** @param {string} fragment Is typed after the address of the open page. */
  async follow(fragment) {
    await this.page.goto(`${this.page.url().split("#")[0]}#${fragment}`);
  }

  /**
   * @param {string} selector
   * @param {string} text
   */
  async click(selector, text) {
    const index = (await this.texts(selector)).indexOf(text);
    assert.notEqual(index, -1, `no ${selector} reads ${text}`);
    await (await this.page.$$(selector))[index].click();
  }

  /** @param {KeyInput[]} keys */
  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** @param {string} selector Tab is pressed until the focus is in it. */
  async tabTo(selector) {
    for (let presses = 0; presses < 20; presses++) {
      await this.press("Tab");
      if (await this.page.$(`${selector}:focus-within`)) return;
    }
    assert.fail(`Tab does not reach ${selector}`);
  }

  /** @param {string} selector Whether its middle can be seen, with nothing over it. */
  canSee(selector) {
    return this.page.$eval(selector, (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    });
  }
}
