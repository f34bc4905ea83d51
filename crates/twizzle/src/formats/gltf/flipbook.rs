//! A flipbook as one animation in core glTF. A page is hidden by scaling it to nothing.

use std::io::{self, Write};

use serde_json::json;

use super::builder::Builder;
use super::container::Container;
use super::json::{list, push};
use crate::formats::Attachments;
use crate::model::{Flipbook, Interpolation};

pub fn write_flipbook(
    book: &Flipbook,
    container: Container,
    out: &mut dyn Write,
    attachments: &mut dyn Attachments,
) -> io::Result<Vec<String>> {
    let mut builder = Builder::empty();
    let mut animation = json!({ "name": Flipbook::NAME });
    let mut holders = Vec::new();
    for (number, page) in book.pages.iter().enumerate() {
        let first = list(&builder.json["nodes"]).len();
        builder.add_parts(&Vec::from_iter(&page.model.parts), [0.0; 3], attachments)?;
        let children = Vec::from_iter(first..list(&builder.json["nodes"]).len());

        let mut times = Vec::new();
        let mut scales = Vec::new();
        for &(time, shown) in &book.showings {
            let scale = [f32::from(u8::from(shown == number)); 3];
            if scales.last() != Some(&scale) {
                times.push(time);
                scales.push(scale);
            }
        }
        // Every channel lasts to the end, so that a player takes the whole for the loop's length.
        if times.last().is_some_and(|&last| last < book.duration) {
            times.push(book.duration);
            scales.extend_from_within(scales.len() - 1..);
        }
        let mut holder =
            json!({ "name": format!("page {number}"), "children": children, "scale": scales[0] });
        if page.model.origin != [0.0; 3] {
            holder["translation"] = page.model.origin.into();
        }
        let holder = push(&mut builder.json, "nodes", holder);
        holders.push(holder);
        let target = json!({ "node": holder, "path": "scale" });
        builder.add_channel(
            &mut animation,
            target,
            Interpolation::Step,
            &times,
            scales.as_flattened(),
            3,
        );
        if !page.keys.is_empty() {
            let times = Vec::from_iter(page.keys.iter().map(|key| key.0));
            let weights = Vec::from_iter(page.keys.iter().flat_map(|key| key.1.iter().copied()));
            let target = json!({ "node": first, "path": "weights" });
            builder.add_channel(&mut animation, target, Interpolation::Linear, &times, &weights, 1);
        }
    }
    builder.json["scenes"] = json!([{ "nodes": holders }]);
    builder.json["animations"] = json!([animation]);
    builder.finish(container, out, attachments)
}
