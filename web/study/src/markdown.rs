//! Markdown as elements. HTML in it stays text, and a code block that names a target becomes a playground.

use opscope_model::link::Link;
use opscope_model::{Language, limits};
use opscope_ui::catalog::CATALOG;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use yew::prelude::*;

/// An element whose end has not come yet.
struct Open<'a> {
    tag: Tag<'a>,
    children: Vec<Html>,
    text: String,
}

pub fn render(markdown: &str) -> Html {
    let mut stack = vec![Open { tag: Tag::Paragraph, children: Vec::new(), text: String::new() }];
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        let child = match event {
            Event::Start(_) if stack.len() > limits::NESTING => {
                return html! { <p role="alert">{ limits::NESTED_TOO_DEEP }</p> };
            }
            Event::Start(tag) => {
                stack.push(Open { tag, children: Vec::new(), text: String::new() });
                continue;
            }
            Event::End(_) => {
                stack.pop().map(|open| element(open, stack.last().map(|parent| &parent.tag))).unwrap_or_default()
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                stack.last_mut().into_iter().for_each(|open| open.text.push_str(&text));
                Html::from(&*text)
            }
            Event::Code(code) => html! { <code>{ &*code }</code> },
            Event::HardBreak => html! { <br /> },
            Event::Rule => html! { <hr /> },
            _ => Html::from(" "),
        };
        if let Some(parent) = stack.last_mut() {
            parent.children.push(child);
        }
    }
    stack.into_iter().flat_map(|open| open.children).collect()
}

fn element(Open { tag, children, text }: Open, parent: Option<&Tag>) -> Html {
    let name = match tag {
        Tag::CodeBlock(CodeBlockKind::Fenced(info)) if let Some(snippet) = snippet(&info, &text) => return snippet,
        // The page may load nothing from elsewhere, so a picture is a link to it.
        Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
            let is_safe = ["https://", "http://", "#", "./#"].iter().any(|start| dest_url.starts_with(start));
            return html! { <a href={is_safe.then(|| dest_url.to_string())} rel="noopener noreferrer">{ for children }</a> };
        }
        Tag::List(Some(start)) => return html! { <ol start={start.to_string()}>{ for children }</ol> },
        // The site's name is the page's first heading.
        Tag::Heading { level, .. } => ["h2", "h3", "h4", "h5", "h6", "h6"][level as usize - 1],
        Tag::CodeBlock(_) | Tag::HtmlBlock => "pre",
        Tag::Paragraph => "p",
        Tag::BlockQuote(_) => "blockquote",
        Tag::List(None) => "ul",
        Tag::Item => "li",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell if matches!(parent, Some(Tag::TableHead)) => "th",
        Tag::TableCell => "td",
        _ => "span",
    };
    html! { <@{name}>{ for children }</@> }
}

/// `info` is a target, then perhaps a language such as `hex`, and keys of a link such as `panes=source,bits`.
fn snippet(info: &str, code: &str) -> Option<Html> {
    let words: Vec<&str> = info.split_whitespace().collect();
    let target = words.first().filter(|target| CATALOG.level(target).is_some())?;
    let key = |word: &&str| if word.contains('=') { format!("&{word}") } else { format!("&lang={word}") };
    let is_known = |word: &&&str| word.contains('=') || Language::ALL.iter().any(|each| each.name() == **word);
    let settings =
        format!("embed=1&panes=source,fields,bits{}", words.iter().filter(is_known).map(key).collect::<String>());
    let link = Link::with_settings(target, &settings, code.trim_end()).ok()?;
    let title = format!("Playground for {}", code.lines().next().unwrap_or(target));
    Some(html! { <iframe src={format!("./#{}", link.to_fragment())} {title} loading="lazy" height="480" /> })
}
