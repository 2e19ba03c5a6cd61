import { ButtonComponent, DropdownComponent, TextAreaComponent, TextComponent, ToggleComponent } from './controls';

type Build<T> = (component: T) => unknown;

export class Setting {
  readonly settingEl = createDiv('setting-item');
  readonly infoEl = this.settingEl.createDiv('setting-item-info');
  readonly nameEl = this.infoEl.createDiv('setting-item-name');
  readonly descEl = this.infoEl.createDiv('setting-item-description');
  readonly controlEl = this.settingEl.createDiv('setting-item-control');

  constructor(parent: HTMLElement) {
    parent.append(this.settingEl);
  }

  setName(name: string | DocumentFragment): this {
    this.nameEl.setText(name);
    return this;
  }
  setDesc(description: string | DocumentFragment): this {
    this.descEl.setText(description);
    return this;
  }
  setClass(cls: string): this {
    this.settingEl.addClass(cls);
    return this;
  }
  setHeading(): this {
    return this.setClass('setting-item-heading');
  }
  then(build: Build<this>): this {
    build(this);
    return this;
  }
  addButton(build: Build<ButtonComponent>): this {
    build(new ButtonComponent(this.controlEl));
    return this;
  }
  addToggle(build: Build<ToggleComponent>): this {
    build(new ToggleComponent(this.controlEl));
    return this;
  }
  addText(build: Build<TextComponent>): this {
    build(new TextComponent(this.controlEl));
    return this;
  }
  addTextArea(build: Build<TextAreaComponent>): this {
    build(new TextAreaComponent(this.controlEl));
    return this;
  }
  addDropdown(build: Build<DropdownComponent>): this {
    build(new DropdownComponent(this.controlEl));
    return this;
  }
}

export class SettingGroup {
  private readonly groupEl = createDiv('setting-group');
  readonly listEl = this.groupEl.createDiv('setting-items');

  constructor(parent: HTMLElement) {
    parent.append(this.groupEl);
  }

  setHeading(text: string | DocumentFragment): this {
    this.groupEl.prepend(new Setting(this.groupEl).setName(text).setHeading().settingEl);
    return this;
  }
  addSetting(build: Build<Setting>): this {
    build(new Setting(this.listEl));
    return this;
  }
}
