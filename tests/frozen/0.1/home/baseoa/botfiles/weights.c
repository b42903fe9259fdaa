weight "item_quad" return 70;
