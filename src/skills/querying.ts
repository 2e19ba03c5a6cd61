/** The reference of the `query` tool, which is too long to send with every request. */

export const BASES = `A base is YAML that shows notes as a table. The query tool runs one, and a .base file saves one. It starts from every file in the vault, attachments and templates included.

filters:
  and:                      # and, or, not (none of them); they nest
    - file.hasTag("book")
    - 'status != "done"'
formulas:
  days_left: 'if(due, (due - today()).days)'
properties:
  formula.days_left:
    displayName: Days left
views:
  - type: table             # table, cards or list
    name: Reading
    filters: rating >= 4    # optional, added to those above
    order: [file.name, status, pages, formula.days_left]   # the columns
    sort:
      - {property: rating, direction: DESC}
    groupBy: {property: status, direction: ASC}
    summaries: {pages: Sum}
    limit: 50               # applies before groups and summaries

Put an expression in single quotes when it holds ": " or " #", or starts with ! or a quote. To sort or group by something computed, make it a formula.

Summaries: Sum, Average, Median, Stddev, Min, Max, Range, Earliest, Latest, Checked, Unchecked, Empty, Filled, Unique. Define others at the top: summaries: {Half: values.sum() / 2}.

Values. A bare name, note.name or note["two words"] is a property. A missing one is null: it is neither < nor > anything, and its functions give null. Dates and "[[links]]" in properties are dates and links. Operators: + - * / % == != < <= > >= && || !. "this" is the note that embeds the base.
- Global: if(condition, then, otherwise), date("2027-03-31 14:00"), today(), now(), duration("2w"), number(), list() (makes one value a list), link("Note"), file("path"), min(), max()
- Any value: isEmpty(), isTruthy(), isType("number"), toString()
- file: name (a note's has no .md), basename, path, folder, ext, size, ctime, mtime, tags, links, embeds, backlinks, properties; hasTag("a", "b") (nested ones too), inFolder(), hasLink(), hasProperty(), asLink()
- Text: length; contains(), containsAll(), containsAny() (these ignore case; == does not), startsWith(), endsWith(), lower(), title(), trim(), slice(), split(), replace(), repeat(), reverse(); /pattern/i.matches(text)
- Number: round(digits), floor(), ceil(), abs(), toFixed(digits)
- Date: year, month, day, hour, minute, second; date(), time(), format("YYYY-MM"), relative(). Add or subtract "1y", "1M", "2w", "3d", "4h", "5m". A date minus a date is a duration: take its .days, .hours, .months or .years.
- List: length, [0]; contains(), containsAll(), containsAny(), filter(value > 2), map(value * 2), reduce(acc + value, 0), join(), sort(), reverse(), unique(), flat(), slice(), sum(), mean()
- Link: asFile(), linksTo(). Links are equal when they lead to one file: list(author).contains(link("Name")). A linked note's property: author.asFile().properties.born

Only in query, never in a .base file:
- file.day, the date of a daily note.
- count: "file.tags", or any property or formula, counts each value among the rows, item by item.
- tasks: true makes each task a row, with its note's file and properties, and task.text, open (neither done nor cancelled), status ("todo", "in progress", "done", "cancelled"), symbol, due, scheduled, start, created, completion, cancelled, priority ("highest", "high", "medium", "none", "low", "lowest"), priorityNumber (0 to 5, in that order), repeat, id, dependsOn, tags, heading, line and fields.NAME for any [NAME:: value].

Embed a base with ![[Books.base]] or ![[Books.base#Reading]]. If the vault has bases already, read one and follow it.`;

export const OTHER_QUERIES = `Dataview and Tasks queries cannot be run here. Turn one into a base and run that with query; load obsidian-bases for the language. Say so when a part has no equivalent.

Dataview:
- TABLE a, b AS "B", or LIST → order: [a, b]; a computed column is a formula. TASK → tasks: true
- FROM #tag → file.hasTag("tag"); "Folder" → file.inFolder("Folder"); [[Note]] → file.hasLink("Note"); outgoing([[Note]]) → file("Note").hasLink(file); a leading - → !. Add file.ext == "md", as Dataview sees only notes.
- WHERE → filters, with = → ==, AND → &&, OR → ||
- SORT a DESC → sort: [{property: a, direction: DESC}]; LIMIT → limit
- GROUP BY a → groupBy: {property: a}; sum(rows.x) → summaries: {x: Sum}; FLATTEN a with GROUP BY a and length(rows) → count: "a"
- contains(a, b) → a.contains(b); length(a) → a.length; default(a, b) → if(a, a, b); choice() → if(); dateformat(d, "yyyy-MM-dd") → d.format("YYYY-MM-DD"); regextest(p, a) → /p/.matches(a)
- date(today) - dur(7 days) → today() - "7d"; date(2027-03-31) → date("2027-03-31"); [[Note]] → link("Note")
- file.link → file.name; file.cday → file.ctime.date(); file.mday → file.mtime.date(); file.inlinks → file.backlinks; file.outlinks → file.links; file.etags → file.tags; file.day stays
- In a TASK query: completed → task.status == "done"; checked → task.symbol != " "; status → task.symbol; text, due, scheduled, start, completion and tags get task. in front
- A query that says "this" needs this: the path of its note.
- No equivalent: dataviewjs, and key:: value fields in a note's text outside tasks. Find those with grep, such as "rating::".

Tasks: give tasks: true, and make each line one item of an "and" filter.
- not done → task.open; done → '!task.open'
- due before tomorrow → task.due <= today(); due in the next week → task.due >= today() && task.due <= today() + "7d"; no due date → task.due.isEmpty(); done on a day → task.completion == date("2027-03-31")
- starts before X → task.start.isEmpty() || task.start < X, since a task with no start date counts; happens → the same test on any of task.start, task.scheduled and task.due
- priority is high → task.priority == "high"; priority is above none → task.priorityNumber < 3; is recurring → task.repeat
- description includes X → task.text.contains("X"); path, filename and heading likewise on file.path, file.name and task.heading; tags include #x → task.tags.join(" ").contains("#x")
- sort by due → sort: [{property: task.due, direction: ASC}]; sort by priority → task.priorityNumber; group by filename → groupBy: {property: file.name}
- If the plugin has a global filter, such as #task, add task.text.contains("#task").
- No equivalent: urgency, is blocked, and "by function" lines, whose JavaScript you must restate.

To complete a task use complete_task, which handles recurrence.`;
